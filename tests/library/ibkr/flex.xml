<FlexQueryResponse queryName="All" type="AF">
<FlexStatements count="1">
<FlexStatement accountId="U5550001" fromDate="20240101" toDate="20241231">
<CashReport>
<CashReportCurrency currency="BASE_SUMMARY" startingCash="10" endingCash="2900" />
<CashReportCurrency currency="EUR" startingCash="10" endingCash="1007.8" />
<CashReportCurrency currency="USD" startingCash="0" endingCash="1456.5" />
</CashReport>
<OpenPositions>
<OpenPosition currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" reportDate="20241231" position="45" levelOfDetail="SUMMARY" />
<OpenPosition currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" reportDate="20241231" position="40" levelOfDetail="LOT" />
<OpenPosition currency="USD" assetCategory="STK" symbol="BRCH" isin="US0000000036" reportDate="20241231" position="2" levelOfDetail="SUMMARY" />
<OpenPosition currency="USD" assetCategory="STK" symbol="CEDR" isin="US0000000044" reportDate="20241231" position="10" levelOfDetail="SUMMARY" />
<OpenPosition currency="USD" assetCategory="STK" symbol="FERN" reportDate="20241231" position="0.5" levelOfDetail="SUMMARY" />
</OpenPositions>
<Trades>
<Trade currency="USD" assetCategory="CASH" symbol="EUR.USD" dateTime="20240108;100000" buySell="SELL" quantity="-2000" tradePrice="1.1" proceeds="2200" ibCommission="-1.8" ibCommissionCurrency="EUR" transactionID="11" levelOfDetail="EXECUTION" />
<Order currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" dateTime="20240110;100000" buySell="BUY" quantity="10" tradePrice="100" proceeds="-1000" ibCommission="-1" levelOfDetail="ORDER" />
<Trade currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" dateTime="20240110;100000" buySell="BUY" quantity="10" tradePrice="100" proceeds="-1000" taxes="-2" ibCommission="-1" transactionID="12" levelOfDetail="EXECUTION" />
<Trade currency="USD" assetCategory="STK" symbol="MOSS" isin="US0000000028" dateTime="20240111;100000" buySell="BUY" quantity="4" tradePrice="20" proceeds="-80" ibCommission="-1" transactionID="13" levelOfDetail="EXECUTION" />
<Trade currency="USD" assetCategory="FUT" symbol="MKLH4" multiplier="5" dateTime="20240201;100000" buySell="BUY" quantity="1" tradePrice="4900" proceeds="-24500" ibCommission="-0.5" fifoPnlRealized="0" transactionID="14" levelOfDetail="EXECUTION" />
<Trade currency="USD" assetCategory="FUT" symbol="MKLH4" multiplier="5" dateTime="20240205;100000" buySell="SELL" quantity="-1" tradePrice="4920" proceeds="24600" ibCommission="-0.5" fifoPnlRealized="99" transactionID="15" levelOfDetail="EXECUTION" />
<Trade currency="USD" assetCategory="OPT" symbol="KLX   240315C00500000" multiplier="100" dateTime="20240214;110000" buySell="BUY" quantity="1" tradePrice="1.5" proceeds="-150" ibCommission="-1" transactionID="16" levelOfDetail="EXECUTION" />
<Trade currency="USD" assetCategory="OPT" symbol="KLX   240315C00500000" multiplier="100" dateTime="20240315;162000" buySell="SELL" quantity="-1" tradePrice="0" proceeds="0" ibCommission="0" transactionID="17" levelOfDetail="EXECUTION" />
</Trades>
<TransactionTaxes>
<TransactionTax currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" date="20240110" taxDescription="Stamp Tax" taxAmount="-2" source="TRADE" />
<TransactionTax currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" date="20240112" taxDescription="Transaction Tax" taxAmount="-0.5" source="STANDALONE" />
</TransactionTaxes>
<OptionEAE>
<OptionEAE currency="USD" assetCategory="OPT" symbol="KLX   240315C00500000" date="20240315" transactionType="Exercise" quantity="-1" proceeds="0" />
<OptionEAE currency="USD" assetCategory="OPT" symbol="KLX   240315C00500000" date="20240315" transactionType="Cash Settlement" quantity="0" proceeds="400" />
</OptionEAE>
<CorporateActions>
<CorporateAction currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" description="KILN(US0000000010) SPLIT 4 FOR 1 (KILN, KILN INC, US0000000010)" dateTime="20240503;202500" quantity="30" proceeds="0" type="FS" transactionID="18" />
<CorporateAction currency="USD" assetCategory="STK" symbol="MOSS.OLD" isin="US0000000028" description="MOSS(US0000000028) MERGED(Acquisition) WITH US0000000036 1 FOR 2 (MOSS.OLD, MOSS CORP, US0000000028)" dateTime="20240603;202500" quantity="-4" proceeds="0" value="-90" type="TC" transactionID="19" />
<CorporateAction currency="USD" assetCategory="STK" symbol="BRCH" isin="US0000000036" description="MOSS(US0000000028) MERGED(Acquisition) WITH US0000000036 1 FOR 2 (BRCH, BIRCH INC, US0000000036)" dateTime="20240603;202500" quantity="2" proceeds="0" value="90" type="TC" transactionID="20" />
<CorporateAction currency="USD" assetCategory="STK" symbol="CEDR" isin="US0000000044" description="KILN(US0000000010) SPINOFF  1 FOR 4 (CEDR, CEDAR INC, US0000000044)" dateTime="20240703;202500" quantity="10" proceeds="0" value="50" type="SO" transactionID="21" />
</CorporateActions>
<CashTransactions>
<CashTransaction currency="EUR" description="CASH RECEIPTS" dateTime="20240105" amount="3000" type="Deposits/Withdrawals" levelOfDetail="SUMMARY" />
<CashTransaction currency="EUR" description="CASH RECEIPTS" dateTime="20240105" amount="3000" type="Deposits/Withdrawals" transactionID="22" levelOfDetail="DETAIL" />
<CashTransaction currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" description="KILN(US0000000010) CASH DIVIDEND USD 1 PER SHARE" dateTime="20240320;202000" amount="10" type="Dividends" transactionID="23" levelOfDetail="DETAIL" />
<CashTransaction currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" description="KILN(US0000000010) CASH DIVIDEND USD 1 PER SHARE - US TAX" dateTime="20240320;202000" amount="-2" type="Withholding Tax" transactionID="24" levelOfDetail="DETAIL" />
</CashTransactions>
<SalesTaxes>
<SalesTax currency="EUR" date="20240403" taxableDescription="Market data" salesTax="-0.4" transactionID="25" />
</SalesTaxes>
<Transfers>
<Transfer currency="USD" assetCategory="STK" symbol="KILN" isin="US0000000010" date="20240801" type="ACATS" direction="IN" quantity="5" positionAmount="130" cashTransfer="0" transactionID="26" />
<Transfer currency="USD" assetCategory="CASH" symbol="--" date="20240802" type="INTERNAL" direction="OUT" quantity="0" cashTransfer="-15" transactionID="27" />
</Transfers>
<StockGrantActivities>
<StockGrantActivity currency="USD" assetCategory="STK" symbol="FERN" reportDate="20240105" activityDescription="Stock Award Grant for Cash Deposit" quantity="0.5" price="80" />
<StockGrantActivity currency="USD" assetCategory="STK" symbol="FERN" reportDate="20241205" activityDescription="Stock Award Vesting" quantity="0.5" price="90" />
</StockGrantActivities>
</FlexStatement>
</FlexStatements>
</FlexQueryResponse>
