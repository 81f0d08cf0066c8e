import { useComputed } from "@preact/signals";
import { address, desk } from "../app";
import icon from "../icon.svg";
import { EXAMPLES } from "../work/examples";
import { Button } from "./controls";
import { KEYS } from "./keys";
import { MyWork } from "./MyWork";

export function Header() {
  return (
    <header class="masthead">
      <h1>
        <img class="logo" src={icon} alt="" />
        minipl <span class="subtitle">playground</span>
      </h1>
      <nav aria-label="Work">
        <Examples />
        <MyWork />
        <Help />
        <Button icon="link" title="Copy a link to this work" onClick={() => void address.share()}>
          Share
        </Button>
      </nav>
    </header>
  );
}

function Examples() {
  const names = [...EXAMPLES.keys()];
  const open = useComputed(() => {
    const text = desk.program.value;
    return names.find((name) => EXAMPLES.get(name)?.program === text) ?? "";
  });
  return (
    <select
      aria-label="Examples"
      value={open.value}
      onChange={({ currentTarget }) => desk.openExample(currentTarget.value)}
    >
      <option value="" disabled>
        Examples…
      </option>
      {names.map((name) => (
        <option value={name}>{name}</option>
      ))}
    </select>
  );
}

function Help() {
  return (
    <>
      <button type="button" popovertarget="help">
        Help
      </button>
      <section id="help" popover="auto" aria-labelledby="help-heading">
        <h2 id="help-heading">Prolog, with nothing to install</h2>
        <p>
          Write facts and rules in the program, and ask about them in the query. Constraints such as{" "}
          <code>X #&gt; 3</code> are built in. It all happens in this browser, and nothing is sent
          anywhere.
        </p>
        <dl>
          {KEYS.map(([keys, effect]) => (
            <>
              <dt>
                {keys.split(" ").map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </dt>
              <dd>{effect}</dd>
            </>
          ))}
        </dl>
      </section>
    </>
  );
}
