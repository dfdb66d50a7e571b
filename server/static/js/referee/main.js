// Opens the referee's page.

import { openForReferee } from "../lib/SignInGate.js";
import { RefereePage } from "./RefereePage.js";

openForReferee(RefereePage);
