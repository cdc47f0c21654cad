import { type ReactElement, useState } from "react";

import type { Session } from "../net/session";
import type { RoomInfo } from "../protocol";
import { Dialog, RuleForm, SpeedField } from "./parts";

interface Props {
  session: Session;
  info: RoomInfo;
  close: () => void;
}

export function RoomSettings({ session, info, close }: Props): ReactElement {
  const [isSure, setSure] = useState(false);
  const clear = (): void => {
    if (isSure) session.act({ action: "clear" });
    setSure(!isSure);
  };
  return (
    <Dialog title="Room settings" close={close}>
      <SpeedField
        speed={info.speed}
        onChange={(event) => session.act({ action: "speed", speed: Number(event.target.value) })}
      />
      <RuleForm session={session} law={info.rule} />
      <label className="check">
        <input
          key={String(info.view_only)}
          type="checkbox"
          defaultChecked={info.view_only}
          onChange={(event) => session.act({ action: "view_only", view_only: event.target.checked })}
        />
        View-only: only owners can draw
      </label>
      <button type="button" className="danger" onClick={clear} onBlur={() => setSure(false)}>
        {isSure ? "Press again to clear it for everyone" : "Clear the board"}
      </button>
    </Dialog>
  );
}
