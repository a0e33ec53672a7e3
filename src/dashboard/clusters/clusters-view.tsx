import type { VNode } from "preact";
import { useCallback, useMemo } from "preact/hooks";
import { Slider, ViewHeader } from "../parts/controls.js";
import { ItemRow, Rows } from "../parts/items.js";
import { NoEntries } from "../parts/states.js";
import { AwaitingAtlas } from "../plot/awaiting-atlas.js";
import { GroupList } from "../plot/group-list.js";
import { sampleCaveat, useAtlas, useEntriesOfSelection } from "../plot/load-atlas.js";
import type { Frame } from "../plot/picture.js";
import { Plot } from "../plot/plot.js";
import { adjust, numberSetting, setting } from "../state/link.js";
import { selection } from "../state/selection.js";
import { drawClusters, groupsOf } from "./draw-clusters.js";
import { GRANULARITY } from "./meaning-map.js";
import { type MappedEntries, useMeaningMap } from "./use-meaning-map.js";

const SPREAD = { min: 0, max: 100, usual: 35 };

function Legend({ isSettled }: { isSettled: boolean }): VNode {
  return (
    <>
      <span class="meta swatch">entry</span>
      <span class="meta swatch hollow">outdated</span>
      <span class="meta swatch line">same event, or superseded</span>
      {!isSettled && <span class="loading">Settling…</span>}
    </>
  );
}

function ClusterMap({ userId, map }: { userId: string; map: MappedEntries }): VNode {
  const { atlas } = map;
  const granularity = numberSetting("clusters", GRANULARITY);
  const spread = numberSetting("spread", SPREAD) / SPREAD.max;
  const groups = useMemo(() => groupsOf(map, granularity, spread), [map, granularity, spread]);
  const chosen = groups.find(({ id }) => id === setting("cluster"));
  const tour = useMemo(
    () => (chosen ? [chosen] : groups).flatMap(({ entries }) => entries.map(({ item }) => item)),
    [chosen, groups],
  );
  const beneath = useEntriesOfSelection(userId, atlas);
  const selected = selection();
  const draw = useCallback(
    (frame: Frame) =>
      drawClusters(groups, frame, { selected, lit: chosen ? new Set(tour.map(({ id }) => id)) : beneath }),
    [groups, selected, chosen, tour, beneath],
  );
  return (
    <div class="atlas" aria-busy={!map.isSettled}>
      <GroupList title="Clusters" groups={groups} chosen={chosen?.id} onChoose={(cluster) => adjust({ cluster })}>
        {chosen?.id === "other" && <p class="hint">These have no vector yet, so they cannot be placed.</p>}
        <Rows of={tour}>{(item) => <ItemRow key={item.id} item={item} />}</Rows>
      </GroupList>
      <Plot
        name="Entries placed by meaning"
        verb="pan"
        draw={draw}
        tour={tour}
        legend={<Legend isSettled={map.isSettled} />}
        caveat={sampleCaveat(atlas)}
      />
    </div>
  );
}

export function ClustersView({ userId }: { userId: string }): VNode {
  const granularity = numberSetting("clusters", GRANULARITY);
  const spread = numberSetting("spread", SPREAD);
  return (
    <div class="page wide">
      <ViewHeader title="Clusters" hint="Facts and relations placed by meaning: the nearer, the more alike.">
        <Slider label="Granularity" name="clusters" range={GRANULARITY} value={granularity} shown={`${granularity}`} />
        <Slider label="Spread" name="spread" range={SPREAD} value={spread} shown={`${spread}%`} />
      </ViewHeader>
      <AwaitingAtlas userId={userId} load={useMeaningMap(useAtlas(userId))} label="Placing entries by meaning…">
        {(map) => (map.atlas.total === 0 ? <NoEntries icon="clusters" /> : <ClusterMap userId={userId} map={map} />)}
      </AwaitingAtlas>
    </div>
  );
}
