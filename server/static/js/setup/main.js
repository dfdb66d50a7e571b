// Opens the set-up page.

import { openForReferee } from "../lib/SignInGate.js";
import { SetupPage } from "./SetupPage.js";

openForReferee(SetupPage);
