import { openForReferee } from "./Gate.js";
import { RefereePage } from "./RefereePage.js";

openForReferee(RefereePage);
