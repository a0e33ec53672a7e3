import { join } from "node:path";
import { SqliteDatabase } from "../../src/adapters/sql/sqlite-database.js";
import { tempFolder } from "../support/memories.js";
import { storeContract } from "./contract.js";

storeContract(async () => {
  const path = join(tempFolder(), "store.db");
  return () => new SqliteDatabase(path);
});
