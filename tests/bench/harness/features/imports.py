"""`bxp-cli convert` of the bank formats, and to the targets that the part `convert` leaves out."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial

from .cases import Conversion, Feature, records


def payments(n: int) -> Iterator[tuple[str, str, str, str]]:
    """Each one's day as YYYY-MM-DD, in order, with its amount, payee and memo. Only the memo has the mark."""
    cells = sorted((record.split(",") for record in records(n)), key=lambda cells: cells[2])
    return (
        (time[:10], amount, name, f"{mark} {memo}") for mark, _, time, _, _, name, amount, _, memo in cells
    )


def camt(n: int) -> str:
    entries = (
        f'<Ntry><Amt Ccy="EUR">{amount.lstrip("-")}</Amt><CdtDbtInd>{"DBIT" if amount[0] == "-" else "CRDT"}</CdtDbtInd>'
        f"<Sts>BOOK</Sts><BookgDt><Dt>{day}</Dt></BookgDt><NtryDtls><TxDtls><RltdPties><Cdtr><Nm>{name}</Nm></Cdtr>"
        f"</RltdPties><RmtInf><Ustrd>{memo}</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>\n"
        for day, amount, name, memo in payments(n)
    )
    return (
        '<?xml version="1.0"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt>'
        f"<Acct><Id><IBAN>DE00100200300004711000</IBAN></Id></Acct>{''.join(entries)}</Stmt></BkToCstmrStmt></Document>"
    )


def ofx(n: int) -> str:
    entries = (
        f"<STMTTRN><TRNTYPE>OTHER<DTPOSTED>{day.replace('-', '')}<TRNAMT>{amount}<FITID>{number}"
        f"<NAME>{name}<MEMO>{memo}</STMTTRN>\n"
        for number, (day, amount, name, memo) in enumerate(payments(n))
    )
    return (
        "<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR<BANKACCTFROM><ACCTID>4711</BANKACCTFROM>"
        f"<BANKTRANLIST>{''.join(entries)}</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>"
    )


def mt940(n: int) -> str:
    entries = (
        f":61:{day[2:].replace('-', '')}{'D' if amount[0] == '-' else 'C'}{amount.lstrip('-').replace('.', ',')}"
        f"NTRFNONREF\n:86:{name} {memo}\n"
        for day, amount, name, memo in payments(n)
    )
    total = sum(Decimal(amount) for _, amount, _, _ in payments(n))
    closing = f":62F:{'D' if total < 0 else 'C'}301231EUR{abs(total)}".replace(".", ",")
    return f":20:STATEMENT\n:25:10020030/0004711000\n:60F:C141231EUR0,00\n{''.join(entries)}{closing}\n-\n"


def imported(name: str, export: Callable[[int], str], target: str, n: int) -> Conversion:
    flags = ["convert", f"data/{name}", "--to", target, "-o", "out/import"]
    return Conversion({f"data/{name}": export(n)}, n, flags)


FEATURES = [
    *(
        Feature(f"{label} to wealthfolio", partial(imported, name, export, "wealthfolio"), share=0.2)
        for label, name, export in [
            ("CAMT", "in.xml", camt),
            ("OFX", "in.ofx", ofx),
            ("MT940", "in.sta", mt940),
        ]
    ),
    *(
        Feature(f"OFX to {target}", partial(imported, "in.ofx", ofx, target), share=0.2)
        for target in ("hledger", "beancount", "actual", "ynab")
    ),
]
