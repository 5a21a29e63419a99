//! The words of headers and cells, in many languages. They decide only what the values leave open.

use std::sync::LazyLock;

use crate::expression::Kinds;

/// A text as it is compared: its words in small letters without accents, each between spaces.
pub struct Phrase(String);

impl Phrase {
    pub fn new(text: &str) -> Self {
        let (mut spaced, mut after_small) = (String::new(), false);
        for next in text.chars() {
            spaced.extend((after_small && next.is_uppercase()).then_some(' '));
            spaced.push(next);
            after_small = next.is_lowercase();
        }
        let folded = Kinds::fold(&spaced);
        let words: Vec<_> =
            folded.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        Self(format!(" {} ", words.join(" ")))
    }

    pub fn has(&self, words: &Words) -> bool {
        self.rank(words).is_some()
    }

    /// The place in the list of the first entry that it has.
    pub fn rank(&self, words: &Words) -> Option<usize> {
        words.0.iter().position(|entry| self.0.contains(entry))
    }

    /// Whether it is one entry and nothing else.
    pub fn is(&self, words: &Words) -> bool {
        words.0.iter().any(|entry| entry.trim() == self.0.trim())
    }

    /// Whether it is a part of an entry.
    pub fn is_within(&self, words: &Words) -> bool {
        words.0.iter().any(|entry| entry.contains(&self.0))
    }

    pub fn words(&self) -> impl Iterator<Item = Self> {
        self.0.split_whitespace().map(|word| Self(format!(" {word} ")))
    }
}

/// The likeliest come first. `_` joins the words of an entry, and at a `*` its word may go on.
pub struct Words(LazyLock<Vec<String>>);

fn entries(list: &str) -> Vec<String> {
    let entry = |written: &str| {
        let Phrase(spaced) = Phrase::new(written);
        let has_no_spaces = written.starts_with(|first| first >= '\u{e00}');
        let start = usize::from(has_no_spaces || written.starts_with('*'));
        spaced[start..spaced.len() - usize::from(has_no_spaces || written.ends_with('*'))].to_owned()
    };
    list.split_whitespace().map(entry).collect()
}

macro_rules! lists {
    ($($(#[$meta:meta])* $name:ident $list:literal)*) => {
        $($(#[$meta])* pub static $name: Words = Words(LazyLock::new(|| entries($list)));)*
    };
}

lists! {
    AMOUNT "net netto total *betrag* amount amt montant importe importo bedrag *bedrag belopp beløb beløp částka suma kwota
        összeg* summa määrä valor montante monto tutar* iznos znesek сумма сума ποσό jumlah umsatz cash turnover movimento
        movimiento sum value waarde 金額 金额 금액 סכום المبلغ"
    /// Beside the cash, a file may show what a payment was in another currency.
    FOREIGN "original* orig foreign local fremd* origin* ursprung* původní oorspr* instr* gross brut* source target rate kurs
        koers cambio wechselkurs exchange bps"
    /// Of several amounts, the one in the account's currency.
    BILLED "billing billed account buchungsbetrag zaúčtovaná счета 入账 记账 结算"
    BALANCE "balance bal *saldo* solde *kontostand zůstatek zostatek egyenleg sold bakiye остаток залишок баланс stanje likutis
        atlikums jääk υπόλοιπο disponibelt 残高 余额 餘額 잔액 יתרה الرصيد"
    OUT "debit* debet* withdraw* paid_out money_out out outflow* outgoing spent expense* soll belastung* lastschrift ausgang
        ausgabe* af addebit* uscit* dare cargo* debe débito* saída* retiro* egreso* uttag ut hævet obciążeni* wydat* výdaj*
        terhelés kiadás borç расход списание дебет χρέωση isplata dr 借 出金 支払 引出 取出 支出 借方 출금 חובה مدين"
    IN "credit* kredit* deposit* paid_in money_in in inflow* incoming received income haben gutschrift* eingang einnahme* bij
        accredit* entrat* avere abono* haber crédito* entrada* ingreso* insättning inn indsat uznani* wpływ* příjem jóváírás
        bevétel alacak приход зачисление поступление кредит πίστωση uplata cr 贷 入金 預入 預り 收入 存入 贷方 입금 זכות دائن"
    FEE "fee fees commission* *gebühr* entgelt* provision frais comisión* commissioni comissão tarifa kosten poplatek poplatky
        opłata prowizja avgift gebyr courtage díj комиссия 手数料 手续费"
    TAX "tax taxes withholding *steuer *steuern impôt* impuesto* imposta imposto ritenuta retención *belasting *skatt daň podatek"
    QUANTITY "quantity shares qty units stück* anzahl nominal* quantité cantidad quantità quantidade aantal antal volume počet
        ilość liczba 数量"
    PRICE "price *kurs *preis prix cours precio prezzo preço koers pris cena 単価 价格"
    SYMBOL "symbol ticker symbole símbolo"
    SECURITY "security instrument product stock fund asset wertpapier* titre titolo fonds värdepapper* name naam nom nombre"
    VALUE_DATE "value valuta* valeur valor wert* rentedatum interest settle* waluty"
    BOOKING_DATE "buchung* booking booked posted posting boek* bokför* bokført* comptab* contabil* księgow* zaúčtov*"
    TYPE "action activity side type typ tipo *typ *type umsatzart buchungsart transaktionsart mutatiesoort betaalwijze art kind rodzaj tip
        típus* тип tapahtumalaji operation operazione operación transaction transaktion vorgang buchungstext category"
    STATUS "status state statut stato estado stav info статус 状态"
    PAYEE "payee beneficiar* *empfänger* begünstigt* bénéficiaire counterparty merchant händler partner* tegenpartij tegenrekeninghouder gavėjas recipient
        mottagare mottaker modtager saaja* odbiorc* kontrahent* protiúčtu получатель контрагент handelaar tiers name naam
        nom nombre navn namn 对方 商户"
    PAYER "payer sender auftraggeber* zahlungspflichtige* avsändare maksaja nadawc* remitente ordinante плательщик"
    DESCRIPTION "description* desc descri* details detail narrati* particulars beschreibung *beschreibung omschrijving* libellé
        concepto causale *text tekst opis popis histórico lançamento açıklama описание title rubrik leírás forklaring
        beskriv* selitys detalii περιγραφή 摘要 内容 적요 תיאור"
    MEMO "memo paaiškinimai *zweck vwz purpose reason message mededeling* communication subject remark* note notes comment* zpráva
        poznámka tytuł közlemény viesti meddelande назначение reference referens 备注 メモ"
    CATEGORY "categor* *kategori* catégorie категория 分类"
    ACCOUNT "iban account acct *konto kontonummer kontonr *rekening* compte cuenta conto conta *účtu *účet *számlaszám* rachun*
        tilinumero счет счета 账号 口座"
    OTHER_PARTY "counter* other partner* payee payer beneficiar* recipient tegen* gegen* empfänger* zahlungsbeteiligter
        contrepartie proti* odbiorc* nadawc* kontrahent* saajan 对方 对手"
    /// What a file says about a party besides its name.
    NOT_A_NAME "iban bic swift bank blz address adres* number nummer code city state status zip country message zpráva"
    ID "id transaction_number transaction_reference referenznummer transaktionsnummer"
    /// An id with one of these is not that of the transaction.
    OTHER_ID "creditor gläubiger glaeubiger incassant mandat* merchant customer client user account item"
    CARD "card *karte karten* carte tarjeta cartão carta *kaart cardmember"

    /// Cells that say that a card's bill has been paid.
    REPAYMENT "thank_you autopay payment_received ihre_zahlung votre_paiement"
        WAGES "salary payroll wages *gehalt lohn salaire salaris nómina stipendio salário lön lønn palkka wynagrodzenie mzda"
    BOOKED "completed complete posted booked cleared settled executed successful success ok gebucht abgeschlossen ausgeführt
        terminé completado completato voltooid 成功"
    NOT_BOOKED "pending reverted declined failed cancelled canceled rejected denied vorgemerkt ausstehend storniert abgelehnt
        en_attente annulé pendiente reserverat reservert skyddat_belopp 关闭 失败"
    /// Of those, the ones that some banks count in their balance.
    PENDING "pending vorgemerkt ausstehend en_attente pendiente"
    /// The whole text of a dated row that only states a balance.
    STATED_BALANCE "opening_balance closing_balance beginning_balance ending_balance starting_balance previous_balance
        balance_brought_forward balance_carried_forward balance_forward beginning_balance_as_of ending_balance_as_of
        anfangssaldo endsaldo schlusssaldo tagessaldo kontostand alter_kontostand neuer_kontostand beginsaldo eindsaldo
        solde_initial solde_final ancien_solde nouveau_solde solde_au saldo saldo_anterior saldo_inicial saldo_final
        saldo_do_dia saldo_iniziale saldo_finale likutis_pradžiai likutis_pabaigai turnover apyvarta"
    TOTAL "total* sum summe gesamt* totaal razem celkem итого 合計 合计"

    BUY "buy bought purchase kauf *kauf achat compra acquisto koop aankoop köp kjøp køb osto nákup kupno zakup покупка 買 买入"
    SELL "sell sold sale *verkauf vente venta vendita venda verkoop sälj salg myynti prodej sprzedaż продажа 売 卖出"
    DIVIDEND "dividend* div ausschüttung distribution utdelning utbytte udbytte osinko dywidend* дивиденд* 配当"
    INTEREST "interest interests zins zinsen habenzinsen sollzinsen intérêts intereses interessi juros rente ränta renter korko úrok odsetki
        kamat проценты 利息"
    DEPOSIT "deposit deposits contribution top_up einzahlung dépôt versement depósito storting insättning innskudd vklad wpłata"
    WITHDRAWAL "withdrawal withdrawals withdraw auszahlung retrait retiro prelievo opname uttag uttak výběr wypłata"
    /// A row with one of these is more than its other words say.
    INTRICATE "reinvest* drip split short cover option* stock_dividend"
    /// What may stand beside "fee" or "interest" in a text that the bank itself wrote.
    BANKS_OWN "account monthly annual bank service maintenance overdraft card paid earned credit debit charged payment gross
        applied atm trans transaction foreign"
}

/// The two values of a column that holds the sign: first the one for money that leaves.
pub const SIGN_PAIRS: [[&str; 2]; 14] = [
    ["-", "+"],
    ["D", "C"],
    ["D", "K"],
    ["S", "H"],
    ["DR", "CR"],
    ["DB", "CR"],
    ["DBIT", "CRDT"],
    ["Af", "Bij"],
    ["Debit", "Credit"],
    ["Debet", "Credit"],
    ["Soll", "Haben"],
    ["Belastung", "Gutschrift"],
    ["Out", "In"],
    ["支出", "收入"],
];
