// Puts the widgets in the frame, and starts them.
import { byId } from "./dom.js";
import { mountEditor } from "./editor.js";
import { mountHeader } from "./header.js";
import { mountHover } from "./hover.js";
import { startLive } from "./live.js";
import { followLink } from "./open.js";
import { mountPanelBar } from "./panel-bar.js";
import { mountPlotTools } from "./plot-tools.js";
import { mountSidebar } from "./sidebar.js";
import { mountStatus } from "./status.js";
import { resume } from "./study/studies.js";
import { mountTimeline } from "./timeline/timeline.js";
import { mountViews } from "./views.js";

await resume();
startLive();
mountHeader(byId("header"));
mountEditor(byId("editor"));
mountTimeline(byId("timeline"));
mountPanelBar(byId("panel-bar"));
mountPlotTools();
mountSidebar();
mountViews();
mountStatus(byId("workspace"));
mountHover(byId("tracks"));
addEventListener("hashchange", followLink);
followLink();
