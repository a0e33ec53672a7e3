import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { DetailPanel } from "../detail/detail-panel.js";
import { Empty, Loaded } from "../parts/states.js";
import { call } from "../state/api.js";
import { adjust, link, setting } from "../state/link.js";
import { selection } from "../state/selection.js";
import { token } from "../state/token.js";
import { refresh, useLoad } from "../state/use-load.js";
import { TokenForm } from "./token-form.js";
import { TopBar } from "./top-bar.js";
import { VIEWS } from "./views.js";

const USERS_LISTED = 200;

function NoUsers(): VNode {
  return (
    <Empty icon="timeline" title="This store is empty">
      <p>Import a chat export, or add messages through the SDK or the HTTP API, and they will appear here.</p>
      <code>eventmem import chat.txt</code>
      <button type="button" class="button" onClick={refresh}>
        Look again
      </button>
    </Empty>
  );
}

/** The link's user if the token reaches them, or else the first. */
async function loadUsers(wanted: string | undefined): Promise<{ listed: string[]; hasMore: boolean; userId?: string }> {
  const { results: listed, cursor } = await call("users", { limit: USERS_LISTED });
  const hasMore = cursor !== undefined;
  const isKnown = wanted !== undefined && (hasMore || listed.includes(wanted));
  return { listed, hasMore, userId: isKnown ? wanted : listed[0] };
}

function Workspace(): VNode {
  const view = VIEWS.find(({ path }) => path === link.value.path) ?? VIEWS[0];
  const wanted = setting("user");
  const selected = selection();
  const users = useLoad(() => loadUsers(wanted), [wanted]);
  const userId = users.data?.userId;
  useEffect(() => {
    if (!users.isLoading && userId !== undefined && userId !== wanted) adjust({ user: userId });
  }, [users.isLoading, userId, wanted]);
  useEffect(() => {
    document.title = `${view.name} · eventmem`;
  }, [view]);
  return (
    <div class="workspace">
      <TopBar view={view} users={users.data} />
      <main key={`${view.path} ${userId}`}>
        <Loaded load={users} label="Opening the store…">
          {() => (userId === undefined ? <NoUsers /> : <view.Content userId={userId} />)}
        </Loaded>
      </main>
      {userId !== undefined && selected && <DetailPanel key={userId} userId={userId} id={selected} />}
    </div>
  );
}

export function App(): VNode {
  return token.value ? <Workspace key={token.value} /> : <TokenForm />;
}
