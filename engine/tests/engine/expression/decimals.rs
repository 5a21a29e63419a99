//! Decimal arithmetic against big integers.

use bxp_engine::number::{self, Decimal, DecimalMark, Rounding};
use num_bigint::{BigInt, Sign};
use proptest::prelude::*;

use super::check;

/// Units of every size, many of them round, so that ties and both integer widths occur.
fn units() -> impl Strategy<Value = i128> {
    let sized = (any::<i128>(), 0..128_u32).prop_map(|(bits, shift)| bits >> shift);
    let round = (-999..999_i128, 0..35_u32).prop_map(|(digits, zeros)| digits * 10_i128.pow(zeros));
    prop_oneof![8 => sized, 8 => round, 1 => prop::sample::select(vec![i128::MIN, i128::MAX, -1, 0])]
}

fn ten_to(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

/// Halves round away from zero.
fn divide(dividend: BigInt, divisor: BigInt) -> BigInt {
    let magnitude = (dividend.magnitude() * 2_u8 + divisor.magnitude()) / (divisor.magnitude() * 2_u8);
    BigInt::from_biguint(if dividend.sign() == divisor.sign() { Sign::Plus } else { Sign::Minus }, magnitude)
}

fn in_range(units: BigInt) -> Option<Decimal> {
    units.try_into().ok().map(Decimal::from_units)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn printing(units in units()) {
        let digits = format!("{:013}", units.unsigned_abs());
        let (whole, fraction) = digits.split_at(digits.len() - 12);
        let expected = format!("{}{whole}.{}", if units < 0 { "-" } else { "" }, fraction.trim_end_matches('0'));
        let number = Decimal::from_units(units);
        prop_assert_eq!(number.to_string(), expected.trim_end_matches('.'));
        prop_assert_eq!(expected.parse(), Ok(number));
    }

    #[test]
    fn reading(
        whole in "[+-]?[0-9]{1,28}",
        fraction in "[0-9]{0,16}",
        exponent in prop::option::of(-30..20_i32),
    ) {
        let text = format!("{whole}.{fraction}{}", exponent.map_or(String::new(), |exponent| format!("e{exponent}")));
        let digits: BigInt = format!("{whole}{fraction}").parse().unwrap();
        let exact = digits * ten_to((exponent.unwrap_or(0) + 42) as u32);
        let expected = in_range(divide(exact, ten_to(fraction.len() as u32 + 30)));
        prop_assert_eq!(number::read(&text, DecimalMark::POINT).ok(), expected);
        prop_assert_eq!(number::read(&text.replace('.', ","), DecimalMark::COMMA).ok(), expected);
    }

    #[test]
    fn multiplication(left in units(), right in units()) {
        let expected = in_range(divide(BigInt::from(left) * right, ten_to(12)));
        prop_assert_eq!(Decimal::from_units(left).checked_mul(Decimal::from_units(right)), expected);
    }

    #[test]
    fn division(left in units(), right in units()) {
        let expected = (right != 0).then(|| in_range(divide(left * ten_to(12), right.into()))).flatten();
        prop_assert_eq!(Decimal::from_units(left).checked_div(Decimal::from_units(right)), expected);
    }

    #[test]
    fn rounding(units in units(), places in -30..=12_i32) {
        let (number, step) = (Decimal::from_units(units), ten_to((12 - places) as u32));
        let nearest = in_range(divide(units.into(), step.clone()) * &step);
        prop_assert_eq!(number.round(places, Rounding::HalfAwayFromZero), nearest);
        let (cut, is_between) = (units / &step * &step, units % &step != BigInt::ZERO);
        let beyond = |sign: i8| in_range(&cut + &step * sign * i8::from(is_between && units.signum() == sign.into()));
        prop_assert_eq!(number.round(places, Rounding::TowardZero), beyond(0));
        // A larger step is beyond the range, and gives zero.
        if places >= -26 {
            prop_assert_eq!(number.round(places, Rounding::Floor), beyond(-1));
            prop_assert_eq!(number.round(places, Rounding::Ceiling), beyond(1));
        }
    }

    #[test]
    fn powers(units in units(), exponent in 0..16_u16) {
        let power = BigInt::from(units).pow(exponent.into()) * ten_to(12);
        let expected = in_range(divide(power, ten_to(12 * u32::from(exponent))));
        prop_assert_eq!(Decimal::from_units(units).checked_pow(exponent), expected);
    }

    #[test]
    fn roots(units in units()) {
        let expected = (units >= 0).then(|| in_range(divide((units * ten_to(14)).sqrt(), 10.into()))).flatten();
        prop_assert_eq!(Decimal::from_units(units).sqrt(), expected);
    }
}

#[test]
fn the_ends_of_the_range() {
    check(&[
        ("CEILING(170141183460469231731687303.5)", "170141183460469231731687303.5"),
        ("ABS(-170141183460469231731687303.715884105728)", "!NumberOverflow"),
        ("MOD(-170141183460469231731687303.715884105728, -0.000000000001)", "0"),
        ("ROUND(1, '1e30')", "!NumberOutOfRange"),
        ("GREATEST('1e30', 1)", "!NotANumber"),
        ("GREATEST(1, '1e30')", "!NumberOutOfRange"),
        ("POWER(1.000000000001, 1024)", "1.000000001024"),
        ("POWER(1, 1025)", ""),
        ("POWER(0, 0)", "1"),
        ("MROUND(-7.5, -5) & ' ' & MROUND(7, 0)", "-10 0"),
    ]);
}
