import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../ui/button.tsx';

interface PaginatorProps<Page extends { readonly next?: string }> {
  readonly firstPage: Page;
  fetchNextPage(after: string): Promise<Page>;
  readonly children: (pages: readonly Page[]) => ComponentChildren;
}

/** Renders the fetched pages, and a button that fetches the next one. */
export function Paginator<Page extends { readonly next?: string }>({
  firstPage,
  fetchNextPage,
  children,
}: PaginatorProps<Page>): VNode {
  const [fetched, setFetched] = useState([firstPage]);
  const pages = fetched[0] === firstPage ? fetched : [firstPage];
  const { next } = pages[pages.length - 1];
  return (
    <>
      {children(pages)}
      {next && (
        <Button onClick={async () => setFetched([...pages, await fetchNextPage(next)])}>Show more</Button>
      )}
    </>
  );
}
