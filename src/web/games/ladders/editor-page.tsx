import './editor.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Jumps } from '../../../boards/ladders/edit.ts';
import { createLaddersEditor, type LaddersEditor } from '../../../boards/ladders/index.ts';
import { getErrorMessage } from '../../../core/index.ts';
import { isJsonEqual } from '../../../core/json.ts';
import { INTERVIEW_RULES } from '../../../games/ladders/files/interview.ts';
import {
  type BoardFormat,
  jumpsOf,
  type LaddersOptions,
  MAX_CELLS,
  makeBoard,
} from '../../../games/ladders/index.ts';
import { buildBoard } from '../../../games/ladders/options.ts';
import { buildSetupLink, findRuleError, HouseRules } from '../../setup/house-rules.tsx';
import { getCurrentPath, replaceUrl } from '../../shell/router.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { DialogButton } from '../../ui/dialog.tsx';
import { Checkbox, createNumberChoices, NumberField, Select } from '../../ui/fields.tsx';
import { downloadText, FileButton } from '../../ui/files.tsx';
import { ErrorMessage } from '../../ui/form.tsx';
import { formatCount, formatList } from '../../ui/format.ts';
import { QrCode, ShareLink } from '../../ui/share.tsx';
import { Title } from '../../ui/title.tsx';
import { buildBoardLink, DEFAULT_OPTIONS, parseBoardLink } from './board-link.ts';
import { kit } from './kit.ts';
import { OddsPanel, useOdds } from './odds-panel.tsx';

interface Draft {
  /** The options after each committed edit, oldest first. */
  readonly history: readonly LaddersOptions[];
  /** The uncommitted options during a drag. */
  readonly dragPreview?: LaddersOptions;
  readonly isEdited?: boolean;
  /** The error from the last edit, import or link. */
  readonly errorMessage?: string;
}

export function EditorPage(): VNode {
  const [draft, setDraft] = useState(readDraftFromUrl);
  const [seatCount, setSeatCount] = useState(2);
  const [showsHeat, setShowsHeat] = useState(true);
  const committedOptions = draft.history[draft.history.length - 1];
  const options = draft.dragPreview ?? committedOptions;
  const odds = useOdds(options, seatCount);
  const link = useMemo(() => `${getCurrentPath()}#${buildBoardLink(committedOptions)}`, [committedOptions]);
  const ruleError = useMemo(
    () => findRuleError(kit.game, kit.houseRules, { ...committedOptions }),
    [committedOptions],
  );
  // Every edit is written to the URL, even an invalid one. A malformed link is left until the first edit.
  useLayoutEffect(() => (draft.isEdited ? replaceUrl(link) : undefined), [link, draft.isEdited]);

  function applyEdit(changes: Partial<LaddersOptions>, isLive = false): void {
    setDraft(({ history, isEdited }) => {
      const previous = history[history.length - 1];
      const next = { ...previous, ...changes };
      if (isLive) return { history, isEdited, dragPreview: next };
      return { history: isJsonEqual(next, previous) ? history : [...history, next], isEdited: true };
    });
  }
  const undoEdit = (): void =>
    setDraft({ history: draft.history.slice(0, Math.max(1, draft.history.length - 1)), isEdited: true });
  const showError = (errorMessage: string): void => setDraft((current) => ({ ...current, errorMessage }));

  function resizeBoard(cells: number): void {
    if (!Number.isInteger(cells) || cells < 2 || cells > MAX_CELLS) {
      showError(`“Cells” must be a whole number from 2 to ${MAX_CELLS}.`);
      return;
    }
    const fittingJumps = selectFittingJumps(committedOptions, cells);
    const removedCount = Object.keys(committedOptions.jumps).length - Object.keys(fittingJumps.jumps).length;
    applyEdit({ cells, ...fittingJumps });
    if (removedCount > 0)
      showError(
        `Removed ${formatCount(removedCount, 'jump')} that no longer fit. Undo brings back the board.`,
      );
  }

  const element = useRef<HTMLDivElement>(null);
  const editor = useRef<LaddersEditor>(null);
  useLayoutEffect(() => {
    editor.current = createLaddersEditor(element.current as HTMLElement, {
      onChange: (jumps, { live, twoWay }) => applyEdit({ jumps, twoWay }, live),
    });
    return () => editor.current?.destroy();
  }, []);
  const heat = showsHeat && odds.options?.cells === options.cells ? odds.analysis?.visits : undefined;
  useLayoutEffect(() => editor.current?.show({ options, heat }), [options, heat]);

  return (
    <div class="page wide editor">
      <div class="row spread">
        <Title>Board editor</Title>
        <div data-repeatable>
          <IconButton icon="undo" label="Undo" onClick={undoEdit} />
          <IconButton
            icon="trash"
            label="Clear the board"
            onClick={() => applyEdit({ jumps: {}, twoWay: false })}
          />
        </div>
      </div>
      <div class="editor-board" ref={element} />
      <div class="stack">
        <section class="card stack" aria-label="Odds">
          <ErrorMessage text={draft.errorMessage} />
          <ErrorMessage text={ruleError ?? (odds.options === options ? odds.errorMessage : undefined)} />
          {odds.analysis && <OddsPanel analysis={odds.analysis} />}
          <div class="pair">
            <NumberField label="Cells" value={options.cells} onChange={resizeBoard} />
            <Select
              label="Players"
              value={seatCount}
              choices={createNumberChoices(1, 8)}
              onChange={setSeatCount}
            />
          </div>
          <Checkbox label="Heat map of where turns end" value={showsHeat} onChange={setShowsHeat} />
          <details>
            <summary>House rules</summary>
            <HouseRules kit={kit} seatCount={seatCount} options={{ ...options }} onChange={applyEdit} />
          </details>
        </section>
        <Button
          variant="primary large"
          icon="play"
          disabled={!!ruleError}
          href={buildSetupLink(kit.game.id, 'computer', committedOptions)}
        >
          Play this board
        </Button>
        <div class="row editor-files">
          <FileButton
            onOpen={async (text, name) => applyEdit(buildBoard(await kit.file.read(text, name)).options)}
            onError={(error) => showError(getErrorMessage(error))}
          >
            Import
          </FileButton>
          <ExportButton options={committedOptions} disabled={!!ruleError} onEdit={applyEdit} />
          <DialogButton icon="link" label="Share" title="Share the board" disabled={!!ruleError}>
            {() => (
              <>
                <ShareLink label="Link to this board" path={link} />
                <QrCode path={link} />
              </>
            )}
          </DialogButton>
        </div>
      </div>
    </div>
  );
}

function readDraftFromUrl(): Draft {
  try {
    return { history: [parseBoardLink(location.hash.slice(1))] };
  } catch (error) {
    return { history: [DEFAULT_OPTIONS], errorMessage: getErrorMessage(error) };
  }
}

function selectFittingJumps({ jumps, twoWay }: LaddersOptions, cells: number): Jumps {
  const fittingJumps = Object.fromEntries(
    Object.entries(jumps).filter(([from, to]) => Number(from) < cells && to <= cells),
  );
  return {
    jumps: fittingJumps,
    twoWay: typeof twoWay === 'boolean' ? twoWay : twoWay.filter((head) => head in fittingJumps),
  };
}

const FORMATS: readonly [format: BoardFormat, label: string, extension: string][] = [
  ['json', 'JSON', 'json'],
  ['yaml', 'YAML', 'yaml'],
  ['csv', 'CSV', 'csv'],
  ['interview', 'Plain text', 'txt'],
];

/** The format stores no rules, so every board in it is read with these. */
const PLAIN_TEXT_RULES: Partial<LaddersOptions> = {
  ...INTERVIEW_RULES,
  twoWay: false,
  bump: false,
  playOn: false,
};

interface ExportButtonProps {
  readonly options: LaddersOptions;
  readonly disabled: boolean;
  onEdit(changes: Partial<LaddersOptions>): void;
}

/** Enables only the formats that can represent `options` without loss. */
function ExportButton({ options, disabled, onEdit }: ExportButtonProps): VNode {
  const rules = { ...options, twoWay: jumpsOf(options).some(({ twoWay }) => twoWay) };
  const lostRules = kit.houseRules
    .filter(({ option }) => Reflect.get(rules, option) !== Reflect.get(PLAIN_TEXT_RULES, option))
    .map(({ label }) => `“${label}”`);
  return (
    <DialogButton icon="download" label="Export" title="Export the board" disabled={disabled}>
      {(close) => (
        <>
          <div class="row">
            {FORMATS.map(([format, label, extension]) => (
              <Button
                key={format}
                disabled={format === 'interview' && lostRules.length > 0}
                onClick={() => downloadText(`board.${extension}`, makeBoard(options, format))}
              >
                {label}
              </Button>
            ))}
          </div>
          {lostRules.length > 0 && (
            <>
              <p class="muted">{`Plain text cannot hold this board’s rules: it would change ${formatList(lostRules)}.`}</p>
              <Button
                onClick={() => {
                  close();
                  onEdit(PLAIN_TEXT_RULES);
                }}
              >
                Change the board to those rules
              </Button>
            </>
          )}
        </>
      )}
    </DialogButton>
  );
}
