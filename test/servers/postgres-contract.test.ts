import { PostgresDatabase } from "../../src/adapters/sql/postgres-database.js";
import { storeContract } from "../store/contract.js";
import { newPostgres } from "./places.js";

storeContract(async () => {
  const url = await newPostgres();
  return () => new PostgresDatabase(url);
});
