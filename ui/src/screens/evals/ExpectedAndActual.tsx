import { Badge } from "../../components/Badge";
import type {
  Expectation,
  Find,
  FixtureFacts,
  FixtureScore,
  Place,
  RiskGrade,
} from "../../generated/api";
import { capitalize, visible } from "../../lib/format";
import type { Tone } from "../../lib/tone";
import { Card, Fact } from "../run/parts";
import { Section } from "../run/Section";
import { placeLabel, placeOf } from "./results";

type Label = [Tone, string];

const GRADES: Record<RiskGrade, Label> = {
  right: ["success", "Right"],
  duplicate: ["danger", "Duplicate"],
  forbidden: ["danger", "Must-not-flag hit"],
  vague: ["warning", "Does not name the fault"],
  wrong: ["danger", "False positive"],
  unjudged: ["neutral", "Not scored"],
  dropped: ["neutral", "Dropped by the verifier"],
  "no-credit": ["neutral", "No credit to the model"],
};

const badge = (label: Label | undefined) => label && <Badge tone={label[0]}>{label[1]}</Badge>;

function ofFind(find: Find | undefined): Label | undefined {
  if (!find) return undefined;
  if (find.found) return ["success", "Found"];
  return ["danger", find.foundBeforeVerifier ? "Lost in the verifier" : "Missed"];
}

function ofHit(hit: boolean | undefined): Label | undefined {
  if (hit === undefined) return undefined;
  return hit ? ["danger", "Flagged"] : ["success", "Not flagged"];
}

export function Expected({
  facts,
  score,
}: {
  facts: FixtureFacts;
  score: FixtureScore | undefined;
}) {
  const rest = facts.partial
    ? "Risks on other lines are not scored."
    : facts.mustFind.length > 0
      ? "Any other risk is a false positive."
      : "A negative control: nothing is wrong here, so any risk is a false positive.";
  return (
    <Section title="Expected">
      {facts.mustFind.map((it, index) => (
        <Item key={index} kind="Must find" item={it} label={ofFind(score?.finds[index])} />
      ))}
      {facts.mustNotFlag.map((it, index) => (
        <Item key={index} kind="Must not flag" item={it} label={ofHit(score?.hits[index])} />
      ))}
      <p className="muted">{rest}</p>
    </Section>
  );
}

function Item({
  kind,
  item,
  label,
}: {
  kind: string;
  item: Expectation;
  label: Label | undefined;
}) {
  return (
    <Card title={kind} badges={badge(label)}>
      <p>{visible(item.what)}</p>
      <dl className="facts small">
        <Lines places={item.at} />
        <Fact label="Named by">{visible(item.namedBy.join(", "))}</Fact>
      </dl>
    </Card>
  );
}

function Lines({ places }: { places: Place[] }) {
  return (
    <Fact label="Lines">
      <span className="lines">{places.map(placeLabel).join("\n")}</span>
    </Fact>
  );
}

export function Actual({ score }: { score: FixtureScore | undefined }) {
  return (
    <Section title="Actual">
      {score?.risks.map((risk, index) => (
        <Card key={index} title={risk.title} badges={badge(GRADES[risk.grade])}>
          <p>{visible(risk.why)}</p>
          <dl className="facts small">
            <Lines places={risk.citations.map(placeOf)} />
            <Fact label="Severity">{`${capitalize(risk.severity)}, ${risk.status}`}</Fact>
          </dl>
        </Card>
      ))}
      {!score?.risks.length && (
        <p className="card muted">
          {score ? "The review showed no risk." : "This result did not run it."}
        </p>
      )}
    </Section>
  );
}
