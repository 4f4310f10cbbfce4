import './list.css';
import type { ComponentChildren, VNode } from 'preact';

interface ListRowProps {
  readonly art: string;
  readonly title: string;
  readonly detail: string;
  /** Makes the whole row a link. */
  readonly href: string;
  readonly children?: ComponentChildren;
}

/** A match or a table, in a `<ul class="list">`. */
export function ListRow({ art, title, detail, href, children }: ListRowProps): VNode {
  return (
    <li>
      <a class="list-link" href={href}>
        <img src={art} alt="" />
        <span class="list-text">
          <b>{title}</b>
          <span class="muted">{detail}</span>
        </span>
      </a>
      {children}
    </li>
  );
}
