ontology:
  same:
    - [AuftragAnnehmen, order]
    - [RechnungSenden, invoice]
    - [ZahlungAnnehmen, payment]

temporal:
  - name: an order can be invoiced and then paid
    formula: E(order & F(invoice & F payment))
