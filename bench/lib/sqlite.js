import Database from "libsql";

/** Gives `read` a function that runs a query on the file. Call it only once the store has been closed. */
export function withFile(path, read) {
  const db = new Database(path);
  try {
    return read((sql) => db.prepare(sql).all());
  } finally {
    db.close();
  }
}

/** The rows of every table, and the bytes of all their values. Indexes and unused space are not counted. */
export function measureTables(path) {
  return withFile(path, (query) => {
    const total = { rows: 0, bytes: 0 };
    for (const table of query("SELECT name FROM sqlite_master WHERE type = 'table'")) {
      const columns = query(`SELECT name FROM pragma_table_info('${table.name}')`);
      const size = columns.map(({ name }) => `coalesce(octet_length("${name}"), 0)`).join(" + ");
      const [found] = query(`SELECT count(*) AS rows, total(${size}) AS bytes FROM "${table.name}"`);
      total.rows += found.rows;
      total.bytes += found.bytes;
    }
    return total;
  });
}
