//! Which column dates a row, and in which order its dates are written.

use std::cmp::Reverse;

use super::study::Study;
use super::words::{BOOKING_DATE, VALUE_DATE};
use super::{Guess, Role};
use crate::date::calendar::days_between;
use crate::date::{Order, read_any};
use crate::library::table::{Column, Content, date_in};
use crate::number::DecimalMark;

/// With fewer different days, a wrong order may put them in sequence by chance.
const DAYS_THAT_PROVE: usize = 5;

/// A column's different dates under one order, as days from the first.
struct Reading {
    order: Order,
    days: Vec<i64>,
    is_as_written: bool,
}

impl Reading {
    fn of(column: &Column, order: Order) -> Self {
        let dates: Vec<_> =
            column.counts.keys().filter_map(|cell| Some((cell, date_in(cell, order)?))).collect();
        let day = |at: usize| days_between(dates[0].1.datetime.date(), dates[at].1.datetime.date());
        let is_as_written = dates.iter().all(|(cell, date)| {
            !cell.contains('.')
                && Order::ALL.into_iter().all(|other| read_any(cell, Some(other)) == Ok(*date))
                || cell.split(|next: char| !next.is_ascii_digit()).next().is_some_and(|year| year.len() == 4)
        });
        Self { order, days: (0..dates.len()).map(day).collect(), is_as_written }
    }

    /// The readings that read the most cells, without those that only repeat another.
    fn fitting(column: &Column) -> Vec<Self> {
        let mut readings = Vec::from(Order::ALL.map(|order| Self::of(column, order)));
        let most = readings.iter().map(|reading| reading.days.len()).max().unwrap_or(0);
        readings.retain(|reading| reading.days.len() == most);
        let dates = |order| column.counts.keys().map(move |cell| date_in(cell, order));
        readings.dedup_by(|later, earlier| dates(later.order).eq(dates(earlier.order)));
        if readings.len() == 3 && dates(Order::DayFirst).eq(dates(Order::YearFirst)) {
            readings.pop();
        }
        // With four digits the year is last, and `read_any` then takes YMD for no order at all.
        let is_year_last =
            |cell: &&str| cell.split(['/', '-', '.', ' ']).nth(2).is_some_and(|it| it.len() == 4);
        if readings.len() > 1 && column.counts.keys().all(is_year_last) {
            readings.retain(|reading| reading.order != Order::YearFirst);
        }
        readings
    }

    /// How often the days rise, and how often they fall.
    fn steps(&self) -> (usize, usize) {
        let count = |holds: fn(&[i64]) -> bool| self.days.windows(2).filter(|pair| holds(pair)).count();
        (count(|pair| pair[0] < pair[1]), count(|pair| pair[0] > pair[1]))
    }

    fn is_in_sequence(&self) -> bool {
        matches!(self.steps(), (0, _) | (_, 0))
    }

    fn span(&self) -> i64 {
        self.days.iter().max().zip(self.days.iter().min()).map_or(0, |(last, first)| last - first)
    }

    fn likeliest(column: &Column) -> Option<Self> {
        Self::fitting(column).into_iter().min_by_key(|reading| (!reading.is_in_sequence(), reading.span()))
    }
}

impl Study<'_> {
    pub(super) fn find_date(&mut self) {
        let booked: Vec<_> = (0..self.records.len())
            .filter(|&at| self.is_booked(&self.table.rows[self.records[at]]))
            .collect();
        let rated = self.free().filter(|column| column.content == Content::Date).filter_map(|column| {
            let reading = Reading::likeliest(column)?;
            let filled = booked.iter().filter(|&&at| !column.cells[at].is_empty()).count();
            // The day on which the statement was made may stand in every row.
            let is_of_record = reading.span() > 0 || self.is_called(column, &BOOKING_DATE);
            let is_booking_day = !self.is_called(column, &VALUE_DATE);
            let rank =
                (filled, is_of_record, is_booking_day, reading.is_in_sequence(), Reverse(column.index));
            Some((rank, column.index, reading))
        });
        let Some((_, column, reading)) = rated.max_by_key(|(rank, ..)| *rank) else { return };
        let (rises, falls) = reading.steps();
        self.is_newest_first = (rises != falls).then_some(falls > rises);
        (self.roles[column], self.date_order) = (Some(Role::Date), Some(reading.order));
    }

    /// `None` if the dates need no order, or if nothing speaks for one.
    pub(super) fn settle_date_order(&mut self, currency: Option<&str>) -> Option<Order> {
        // The rows that are no transactions have dates too.
        let column = &self.table.column(self.column(Role::Date)?.index, &self.table.records(), self.mark);
        let mut readings = Reading::fitting(column);
        if readings.iter().all(|reading| reading.is_as_written) {
            return None;
        }
        let mut narrow = |holds: &dyn Fn(&Reading) -> bool| {
            if readings.iter().any(holds) {
                readings.retain(holds);
            }
            (readings.len() == 1).then(|| readings[0].order)
        };
        // Days that are taken for years spread a statement over decades.
        let shortest = Reading::fitting(column).iter().map(Reading::span).min().unwrap_or(0);
        narrow(&|reading| reading.order != Order::YearFirst || reading.span() * 2 < shortest.max(1) * 3);
        narrow(&|reading| reading.span() < 800 || reading.span() < shortest * 40);
        narrow(&|reading| reading.days.len() < DAYS_THAT_PROVE || reading.is_in_sequence());
        // Another column of dates may have a day above 12.
        for other in self.free().filter(|other| other.content == Content::Date) {
            if let [only] = &Reading::fitting(other)[..] {
                narrow(&|reading| only.is_as_written || reading.order == only.order);
            }
        }
        // Dotted dates start with the day, and so do those beside a decimal comma, unless a program wrote `4/2/19`.
        let is_dotted =
            column.counts.keys().all(|cell| cell.split(' ').next().is_some_and(|day| day.contains('.')));
        narrow(&|reading| !is_dotted || reading.order == Order::DayFirst);
        let has_comma = self.mark == DecimalMark::COMMA;
        let is_continental =
            has_comma && !column.counts.keys().any(|cell| cell.contains('/') && cell.len() < 10);
        if let Some(proven) = narrow(&|reading| !is_continental || reading.order != Order::MonthFirst) {
            return Some(proven);
        }
        let usual = currency
            .map(|code| if code == "USD" { Order::MonthFirst } else { Order::DayFirst })
            .or(has_comma.then_some(Order::DayFirst));
        let is_compact = |reading: &Reading| reading.span() == shortest && reading.days.len() > 2;
        let guessed = narrow(&is_compact).or_else(|| narrow(&|reading| Some(reading.order) == usual));
        self.guess_if(guessed.is_some(), Guess::DateOrder);
        guessed
    }
}
