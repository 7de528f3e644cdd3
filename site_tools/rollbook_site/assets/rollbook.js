// Loaded on every page. Python starts only when a widget that needs it is on the page.

import "./figures.js";
import { Calculator, Comparison } from "./charts.js";
import { RollLog } from "./log.js";
import { InlineRoller, Roller, TableRoller } from "./roller.js";
import { Sheet } from "./sheet.js";

customElements.define("rollbook-roller", Roller);
customElements.define("rollbook-dice", InlineRoller);
customElements.define("rollbook-table", TableRoller);
customElements.define("rollbook-comparison", Comparison);
customElements.define("rollbook-calculator", Calculator);
customElements.define("rollbook-sheet", Sheet);
customElements.define("rollbook-log", RollLog);
