import { openForReferee } from "../Gate.js";
import { SetupPage } from "./SetupPage.js";

openForReferee(SetupPage);
