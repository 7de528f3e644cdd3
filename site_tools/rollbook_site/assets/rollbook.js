// Loaded on every page. Python starts only when a widget that needs it is on the page.

import "./offline/offline.js";
import "./page/figures.js";
import "./page/search-results.js";
import { Calculator, Comparison } from "./widgets/charts.js";
import { Entries } from "./widgets/entries.js";
import { RollLog } from "./widgets/log.js";
import { InlineRoller, Roller } from "./widgets/roller.js";
import { Playground } from "./widgets/playground.js";
import { RandomTable } from "./widgets/random-table.js";
import { Tap, Tapped } from "./widgets/taps.js";
import { Sheet } from "./sheet/sheet.js";

customElements.define("rollbook-roller", Roller);
customElements.define("rollbook-dice", InlineRoller);
customElements.define("rollbook-table", RandomTable);
customElements.define("rollbook-tap", Tap);
customElements.define("rollbook-tapped", Tapped);
customElements.define("rollbook-comparison", Comparison);
customElements.define("rollbook-calculator", Calculator);
customElements.define("rollbook-sheet", Sheet);
customElements.define("rollbook-playground", Playground);
customElements.define("rollbook-log", RollLog);
customElements.define("rollbook-entries", Entries);
