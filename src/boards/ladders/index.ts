export { createLaddersBoard, type LaddersScene } from './board.ts';
export { createLaddersEditor, type EditorScene, type EditorSettings, type LaddersEditor } from './editor.ts';
