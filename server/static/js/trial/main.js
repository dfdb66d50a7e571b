// Opens the trial's page.

import { openForReferee } from "../lib/SignInGate.js";
import { TrialPage } from "./TrialPage.js";

openForReferee(TrialPage);
