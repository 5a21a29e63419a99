//! Portfolio Performance knows headers and types only in the language that it is set to.

pub(super) struct Words {
    /// Of transactions, with commas between them.
    pub headers: &'static str,
    /// Those of them that name a security.
    pub security_headers: &'static str,
    /// The one that follows them in the file of securities.
    pub currency_header: &'static str,
    /// The kinds of import: securities, account transactions and portfolio transactions.
    pub imports: [&'static str; 3],
    /// In the order of [`Type`].
    types: [&'static str; 14],
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Type {
    #[default]
    Buy,
    Sell,
    Dividend,
    Transfer,
    Deposit,
    Withdrawal,
    Interest,
    InterestCharge,
    FeesRefund,
    Fees,
    TaxRefund,
    Taxes,
    DeliveryIn,
    DeliveryOut,
}

impl Words {
    pub fn of(&self, kind: Type) -> &'static str {
        self.types[kind as usize]
    }
}

pub(super) const ENGLISH: Words = Words {
    headers: "Date,Time,Type,Value,Transaction Currency,Shares,Fees,Taxes,\
              ISIN,Ticker Symbol,Security Name,Gross Amount,Currency Gross Amount,\
              Exchange Rate,Cash Account,Offset Account,Securities Account,Note",
    security_headers: "ISIN,Ticker Symbol,Security Name",
    currency_header: "Currency",
    imports: ["Securities", "Account Transactions", "Portfolio Transactions"],
    types: [
        "Buy",
        "Sell",
        "Dividend",
        "Transfer (Outbound)",
        "Deposit",
        "Withdrawal",
        "Interest",
        "Interest Charge",
        "Fees Refund",
        "Fees",
        "Tax Refund",
        "Taxes",
        "Delivery (Inbound)",
        "Delivery (Outbound)",
    ],
};

pub(super) const GERMAN: Words = Words {
    headers: "Datum,Uhrzeit,Typ,Wert,Buchungswährung,Stück,Gebühren,Steuern,\
              ISIN,Ticker-Symbol,Wertpapiername,Bruttobetrag,Währung Bruttobetrag,\
              Wechselkurs,Konto,Gegenkonto,Depot,Notiz",
    security_headers: "ISIN,Ticker-Symbol,Wertpapiername",
    currency_header: "Währung",
    imports: ["Wertpapiere", "Kontoumsätze", "Depotumsätze"],
    types: [
        "Kauf",
        "Verkauf",
        "Dividende",
        "Umbuchung (Ausgang)",
        "Einlage",
        "Entnahme",
        "Zinsen",
        "Zinsbelastung",
        "Gebührenerstattung",
        "Gebühren",
        "Steuerrückerstattung",
        "Steuern",
        "Einlieferung",
        "Auslieferung",
    ],
};

pub(super) const SPANISH: Words = Words {
    headers: "Fecha,Hora,Tipo,Valor,Divisa de la transacción,Cantidad,Comisiones,Impuestos,\
              ISIN,Símbolo del ticker,Nombre del valor,Valor bruto,Divisa del importe bruto,\
              Tipo de cambio,Cuenta,Cuenta de contrapartida,Cuenta de valores,Nota",
    security_headers: "ISIN,Símbolo del ticker,Nombre del valor",
    currency_header: "Divisa",
    imports: ["Valores", "Operaciones de cuentas", "Operaciones de cuentas de valores"],
    types: [
        "Compra",
        "Venta",
        "Dividendo",
        "Transferencia (salida)",
        "Depósito",
        "Retirada",
        "Intereses",
        "Cargo por intereses",
        "Reembolso de comisiones",
        "Comisiones",
        "Devolución de impuestos",
        "Impuestos",
        "Entrega (entrante)",
        "Entrega (saliente)",
    ],
};

pub(super) const FRENCH: Words = Words {
    headers: "Date,Heure,Type,Valeur,Devise de l'opération,Parts,Frais,Impôts / Taxes,\
              ISIN,Symbole boursier,Nom du titre,Montant brut,Montant brut en devise,\
              Taux de change,Compte espèces,Compte de compensation,Compte-titres,Note",
    security_headers: "ISIN,Symbole boursier,Nom du titre",
    currency_header: "Devise",
    imports: ["Titres", "Opérations du compte", "Opérations sur compte-titres"],
    types: [
        "Achat",
        "Vente",
        "Dividendes",
        "Transfert (Sortant)",
        "Dépôt",
        "Retrait",
        "Intérêts",
        "Frais d'Intérêts",
        "Remboursement de Frais",
        "Frais",
        "Remboursement Impôts / Taxes",
        "Impôts / Taxes",
        "Distribution (Entrante)",
        "Distribution (Sortante)",
    ],
};

pub(super) const ITALIAN: Words = Words {
    headers: "Data,Ora,Tipo,Valore,Valuta Operazione,Azioni,Commissioni,Tasse,\
              ISIN,Simbolo Titolo,Nome Titolo,Importo Lordo,Importo lordo valuta,\
              Tasso di cambio,Conto di cassa,Conto di compensazione,Conto titoli,Note",
    security_headers: "ISIN,Simbolo Titolo,Nome Titolo",
    currency_header: "Valuta",
    imports: ["Titoli", "Operazioni del Conto", "Operazioni del Portafoglio"],
    types: [
        "Compra",
        "Vendi",
        "Dividendo",
        "Trasferimento (in uscita)",
        "Deposito",
        "Prelievo",
        "Interessi",
        "Interessi passivi",
        "Rimborso commissioni",
        "Commissioni",
        "Rimborso tasse",
        "Tasse",
        "Trasferimento Titoli (in entrata)",
        "Trasferimento Titoli (in uscita)",
    ],
};

pub(super) const DUTCH: Words = Words {
    headers: "Datum,Tijd,Transactietype,Waarde (netto),Transactievaluta,Aantal,Kosten,Belasting,\
              ISIN,Tickersymbool,Effect,Waarde (bruto),Valuta (bruto),\
              Wisselkoers,Rekening,Tegenrekening,Effectenrekening,Opmerking",
    security_headers: "ISIN,Tickersymbool,Effect",
    currency_header: "Valuta",
    imports: ["Effecten", "Rekeningtransacties", "Portefeuilletransacties"],
    types: [
        "Aankoop",
        "Verkoop",
        "Dividend",
        "Uitgaande overboeking",
        "Storting",
        "Onttrekking",
        "Creditrente",
        "Debetrente",
        "Terugbetaling kosten",
        "Kosten",
        "Belastingteruggave",
        "Belasting",
        "Inkomende levering",
        "Uitgaande levering",
    ],
};
