import type { ToolItem } from "askback";
import type { ToolItemOf } from "askback/react";
// Only the type, so none of the tool's code reaches the browser.
import type { listInvoices } from "../scenarios/invoices";
import { useAddress } from "./use-address";

/** A call of `list_invoices`, drawn by the page in place of the standard line. */
export function InvoiceTable({ item }: { item: ToolItem }) {
  const { locale, text } = useAddress();
  const { output = [] } = item as ToolItemOf<typeof listInvoices>;
  return (
    <table className="invoices" aria-label={item.title}>
      <thead>
        <tr>
          {text.invoiceColumns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {output.map(({ number, customer, daysLate, amount }) => (
          <tr key={number}>
            <td>{number}</td>
            <td>{customer}</td>
            <td>{daysLate.toLocaleString(locale)}</td>
            <td>
              {amount.toLocaleString(locale, {
                style: "currency",
                currency: "USD",
                maximumFractionDigits: 0,
              })}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
