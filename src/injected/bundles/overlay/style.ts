const ACCENT = '124 58 237';

/** The host has no box, so no selector counts it; and what is important in here beats any rule of the page. */
export const STYLE = `
:host { all: initial !important; display: contents !important; }
* { box-sizing: border-box; pointer-events: none; }
[hidden] { display: none !important; }
.stage {
  position: fixed; inset: 0; width: auto; height: auto; margin: 0; padding: 0; border: 0;
  overflow: hidden; background: none; direction: ltr; user-select: none;
}
.ring, .pointer, .ripple { position: absolute; top: 0; left: 0; }
.ring {
  border: 2.5px solid rgb(${ACCENT}); border-radius: 9px; background: rgb(${ACCENT} / 6%);
  box-shadow: 0 0 0 1.5px rgb(255 255 255 / 90%), 0 0 0 6px rgb(${ACCENT} / 22%), 0 6px 24px rgb(${ACCENT} / 35%);
}
.ripple { width: 56px; height: 56px; margin: -28px; border-radius: 50%; background: rgb(${ACCENT}); opacity: 0; }
.pointer svg {
  position: absolute; top: -3px; left: -4px; width: 30px; height: 30px;
  fill: #18142b; stroke: #fff; stroke-width: 1.6; stroke-linejoin: round;
  filter: drop-shadow(0 2px 3px rgb(0 0 0 / 40%));
}
.caption {
  position: absolute; bottom: 16px; left: 50%; translate: -50%; display: flex; gap: 14px; align-items: center;
  width: max-content; min-width: min(340px, 90%); max-width: min(820px, 90%); padding: 13px 22px 16px 14px;
  overflow: hidden; border-radius: 14px; background: #242036; color: #fff;
  box-shadow: 0 0 0 1px rgb(255 255 255 / 16%), 0 12px 36px rgb(0 0 0 / 35%);
  font: 500 18px/1.35 system-ui, sans-serif;
}
.caption.raised { top: 16px; bottom: auto; }
.count {
  flex: none; padding: 4px 11px; border-radius: 99px; background: rgb(${ACCENT});
  font-size: 14px; font-weight: 600; font-variant-numeric: tabular-nums;
}
.words {
  display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3;
  overflow: hidden; overflow-wrap: anywhere; unicode-bidi: plaintext;
}
.progress {
  position: absolute; bottom: 0; left: 0; height: 3px;
  background: linear-gradient(90deg, rgb(${ACCENT}), #c4b5fd);
}
`;
