<FlexQueryResponse queryName="All" type="AF">
<FlexStatements count="1">
<FlexStatement accountId="U5550001" fromDate="20240101" toDate="20241231">
<Trades>
<Trade currency="USD" assetCategory="STK" symbol="MOSS" isin="US0000000028" dateTime="20240111;100000" buySell="BUY" quantity="4" tradePrice="20" proceeds="-80" ibCommission="-1" transactionID="13" levelOfDetail="EXECUTION" />
</Trades>
<CorporateActions>
<CorporateAction currency="USD" assetCategory="STK" symbol="MOSS" isin="US0000000028" description="MOSS(US0000000028) CASH and STOCK MERGER (Acquisition) US0000000036 1 FOR 2 AND USD 3.00 (MOSS, MOSS CORP, US0000000028)" dateTime="20240603;202500" quantity="-4" proceeds="12" value="-102" type="TC" transactionID="19" />
<CorporateAction currency="USD" assetCategory="STK" symbol="BRCH" isin="US0000000036" description="MOSS(US0000000028) CASH and STOCK MERGER (Acquisition) US0000000036 1 FOR 2 AND USD 3.00 (BRCH, BIRCH INC, US0000000036)" dateTime="20240603;202500" quantity="2" proceeds="0" value="90" type="TC" transactionID="20" />
</CorporateActions>
</FlexStatement>
</FlexStatements>
</FlexQueryResponse>
