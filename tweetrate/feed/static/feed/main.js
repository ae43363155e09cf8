import * as forms from "./forms.js";
import * as keys from "./keys.js";
import * as list from "./list.js";
import * as menus from "./menus.js";
import * as seen from "./seen.js";
import * as votes from "./votes.js";

for (const feature of [votes, menus, keys, list, seen, forms]) feature.start();
