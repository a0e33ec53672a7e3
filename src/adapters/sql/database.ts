export type SqlValue = string | number | Uint8Array | null;
/** A list binds to `IN (?)`. */
export type SqlParameter = SqlValue | readonly string[];

export interface BulkInsert {
  /** The table with its columns: "t (a, b)". */
  into: string;
  rows: readonly (readonly SqlValue[])[];
  onConflict?: string;
}

/** Runs SQL that both SQLite and PostgreSQL accept, with `?` for each value. */
export interface Sql {
  all<Row>(statement: string, ...parameters: SqlParameter[]): Promise<Row[]>;
  /** Resolves to the number of rows changed. */
  run(statement: string, ...parameters: SqlParameter[]): Promise<number>;
  insert(insert: BulkInsert): Promise<void>;
}

/** The few words on which the two databases differ. */
export interface Dialect {
  bytes: string;
  /** Text that sorts by code point. */
  name: string;
  /** Ends a SELECT whose row is about to be claimed. */
  skipLocked: string;
  /** Gives a row for each table, with its `name`. */
  listTables: string;
  /** Makes other migrations wait until this transaction ends. */
  lockMigrations?: string;
}

export interface Database {
  readonly dialect: Dialect;
  /** Names the store in errors, with no secret. */
  readonly label: string;
  /** One statement that only reads. */
  all<Row>(statement: string, ...parameters: SqlParameter[]): Promise<Row[]>;
  /** Reads that all see one state of the store. */
  snapshot<Result>(read: (sql: Sql) => Promise<Result>): Promise<Result>;
  /** A write that is not `durable` survives a crash of the process, but a power cut may undo it, whole. */
  transaction<Result>(write: (sql: Sql) => Promise<Result>, options?: { durable?: boolean }): Promise<Result>;
  /** Clears deleted data out of the database's files, as far as it can. */
  scrub(): Promise<void>;
  /** Writes a consistent copy to a new file while the store stays in use. */
  backup(path: string): Promise<void>;
  close(): Promise<void>;
}
