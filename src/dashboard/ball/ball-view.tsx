import type { VNode } from "preact";
import { useCallback, useMemo } from "preact/hooks";
import { ViewHeader } from "../parts/controls.js";
import { ItemSection } from "../parts/items.js";
import { NoEntries } from "../parts/states.js";
import { AwaitingAtlas } from "../plot/awaiting-atlas.js";
import { GroupList } from "../plot/group-list.js";
import { sampleCaveat, useAtlas, useEntriesOfSelection } from "../plot/load-atlas.js";
import { colourOf, type Frame } from "../plot/picture.js";
import { Plot } from "../plot/plot.js";
import { adjust, setting } from "../state/link.js";
import type { Atlas } from "../state/results.js";
import { AppliedCurations } from "./applied-curations.js";
import { drawBall } from "./draw-ball.js";
import { Proposals } from "./proposals.js";
import { SpectrumChart } from "./spectrum-chart.js";

function Legend(): VNode {
  return (
    <>
      <span class="meta swatch coloured">in one scene</span>
      <span class="meta swatch">shared</span>
      <span class="meta swatch hollow">in none, or outdated</span>
    </>
  );
}

function Ball({ userId, atlas }: { userId: string; atlas: Atlas }): VNode {
  const scenes = useMemo(() => atlas.scenes.map((scene, at) => ({ ...scene, colour: colourOf(at) })), [atlas]);
  const chosen = scenes.find(({ id }) => id === setting("scene"));
  const tour = useMemo(() => {
    const members = atlas.points.filter(({ sceneIds }) => !chosen || sceneIds.includes(chosen.id));
    return members.map(({ item }) => item).sort((a, b) => (b.abstraction ?? 0) - (a.abstraction ?? 0));
  }, [atlas, chosen]);
  const beneath = useEntriesOfSelection(userId, atlas);
  const draw = useCallback(
    (frame: Frame) =>
      drawBall(atlas, frame, { scenes, chosen, lit: chosen ? new Set(tour.map(({ id }) => id)) : beneath }),
    [atlas, scenes, chosen, tour, beneath],
  );
  const footer = (
    <div class="group-body">
      {scenes.length === 0 && <p class="hint">No scenes yet. One forms when several entries are about one thing.</p>}
      <AppliedCurations userId={userId} />
    </div>
  );
  return (
    <div class="atlas">
      <GroupList
        title="Scenes"
        groups={scenes}
        chosen={chosen?.id}
        onChoose={(scene) => adjust({ scene })}
        footer={footer}
      >
        {chosen && (
          <>
            <SpectrumChart {...chosen} />
            <Proposals userId={userId} sceneId={chosen.id} />
            <ItemSection
              title={tour.length < chosen.size ? "Entries in the sample" : "From abstract to concrete"}
              items={tour}
            />
          </>
        )}
      </GroupList>
      <Plot
        name="The Poincaré ball"
        verb="turn"
        draw={draw}
        tour={tour}
        legend={<Legend />}
        caveat={sampleCaveat(atlas)}
      />
    </div>
  );
}

export function BallView({ userId }: { userId: string }): VNode {
  return (
    <div class="page wide">
      <ViewHeader
        title="Ball"
        hint="Abstract entries lie at the centre, and concrete ones at the rim. Drag to turn it."
      />
      <AwaitingAtlas userId={userId} load={useAtlas(userId)} label="Finding scenes…">
        {(atlas) => (atlas.total === 0 ? <NoEntries icon="ball" /> : <Ball userId={userId} atlas={atlas} />)}
      </AwaitingAtlas>
    </div>
  );
}
