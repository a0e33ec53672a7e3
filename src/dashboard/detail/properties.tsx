import { type ComponentChildren, Fragment, type VNode } from "preact";

/** Names and values. Those with no value are left out. */
export function Properties(props: { of: Record<string, ComponentChildren> }): VNode {
  const given = Object.entries(props.of).filter(([, value]) => value);
  return (
    <dl class="properties">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
