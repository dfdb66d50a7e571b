// Offers this computer's other addresses, for when a phone cannot reach the one in a QR code.

import { send } from "../../lib/api.js";
import { useFetched, useWork } from "../../lib/fetching.js";
import { Field, Problem, Select } from "../../lib/fields.js";
import { html, useState } from "../../lib/ui.js";

/** @param {{onChange: () => void}} props It is called when links must be made afresh. */
export function OtherAddresses({ onChange }) {
  const [round, setRound] = useState(0);
  const listed = useFetched("/addresses", round);
  const { run, problem } = useWork();
  if (!listed || listed.addresses.length < 2) return null;
  async function choose(/** @type {string} */ address) {
    await run(() => send("PUT", "/addresses", { address }));
    setRound(round + 1);
    onChange();
  }
  const options = listed.addresses.map(({ address, adapter, virtual }) => [
    address,
    `${address} · ${adapter}${virtual ? " (unlikely)" : ""}`,
  ]);
  return html`<div class="forms">
    <${Field} label="This computer’s address" note="If a phone cannot open the link, try another, and check the firewall.">
      <${Select} options=${Object.fromEntries(options)} chosen=${listed.chosen} onChange=${choose} />
    <//>
    <${Problem} text=${problem} />
  </div>`;
}
