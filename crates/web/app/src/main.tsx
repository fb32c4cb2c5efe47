import { render } from "preact";
import "../../../report/src/style.css";
import "./style/base.css";
import "./style/controls.css";
import "./style/table.css";
import "./style/entry.css";
import { catalogue } from "./engine/catalogue";
import { EventScreen } from "./event/EventScreen";
import { Armies } from "./home/Armies";
import { Home } from "./home/Home";
import { KeyScreen } from "./home/KeyScreen";
import { Play } from "./play/Play";
import { useRoute } from "./route";
import { NewGame } from "./setup/NewGame";
import { Open } from "./verdict/Open";

function App() {
  const [screen, subject = "", ...rest] = useRoute();
  switch (screen) {
    case "new": {
      const purpose = subject === "dispute" || subject === "slip" ? subject : "game";
      return <NewGame key={subject} purpose={purpose} isPaired={rest[0] === "paired"} />;
    }
    case "game":
      return <Play key={subject} id={subject} route={rest} />;
    case "event":
      return <EventScreen organiser={subject} name={rest[0] ?? ""} />;
    case "open":
      return <Open />;
    case "armies":
      return <Armies />;
    case "key":
      return <KeyScreen />;
    default:
      return <Home />;
  }
}

// This starts the engine while the first screen is read. Any screen that needs it reports a failure.
catalogue().catch(() => {});
render(<App />, document.body);
