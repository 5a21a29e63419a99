<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">
  <BkToCstmrStmt>
    <Stmt>
      <Id>1</Id><Acct><Id><IBAN>CH0000700110000123456</IBAN></Id></Acct>
      <Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="CHF">500.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2024-06-28</Dt></Dt></Bal>
      <Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="CHF">201.25</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2024-06-28</Dt></Dt></Bal>
      <Ntry>
        <Amt Ccy="CHF">300.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><Dt>2024-06-28</Dt></BookgDt><AcctSvcrRef>ZV20240628/1</AcctSvcrRef>
        <BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>ICDT</Cd><SubFmlyCd>AUTT</SubFmlyCd></Fmly></Domn></BkTxCd>
        <NtryDtls><TxDtls><RltdPties><Cdtr><Pty><Nm>Bergbahn AG</Nm></Pty></Cdtr><CdtrAcct><Id><IBAN>CH0000700110000000001</IBAN></Id></CdtrAcct></RltdPties><RmtInf><Ustrd>Abo</Ustrd></RmtInf></TxDtls><TxDtls><RltdPties><Cdtr><Pty><Nm>Käserei</Nm></Pty></Cdtr><CdtrAcct><Id><IBAN>CH0000700110000000002</IBAN></Id></CdtrAcct></RltdPties><RmtInf><Ustrd>Rechnung 7</Ustrd></RmtInf></TxDtls></NtryDtls><AddtlNtryInf>Sammelauftrag</AddtlNtryInf>
      </Ntry>
      <Ntry>
        <Amt Ccy="CHF">1.25</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
        <BookgDt><Dt>2024-06-28</Dt></BookgDt><AcctSvcrRef>ZV20240628/2</AcctSvcrRef>
        <BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>RCDT</Cd><SubFmlyCd>INTR</SubFmlyCd></Fmly></Domn></BkTxCd>
        <AddtlNtryInf>Zins</AddtlNtryInf>
      </Ntry>
    </Stmt>
  </BkToCstmrStmt>
</Document>
