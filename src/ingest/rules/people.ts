import { wordSet } from "../../language/word-set.js";

export const WOMEN = wordSet(`
  aunt daughter fiancée girl girlfriend grandma granddaughter grandmother mom mother mum niece sister wife woman`);
export const MEN = wordSet(`
  boy boyfriend brother dad father fiancé grandfather grandpa grandson guy husband man nephew son uncle`);

/** Nouns for someone who may be called "he" or "she". */
export const PERSONS = new Set([
  ...WOMEN,
  ...MEN,
  ...wordSet(`
    baby boss buddy cat child client coach colleague cousin coworker dentist doctor dog flatmate friend kid kitten
    landlord lawyer manager mentor neighbor neighbour partner pup puppy roommate solicitor teacher therapist vet`),
]);
