export interface Player {
  seek(seconds: number): Promise<unknown>;
  pause(): Promise<unknown>;
  dispose(): void;
}

declare const AsciinemaPlayer: { create(source: { data: string }, element: HTMLElement, options: object): Player };

export async function mountReplay(packed: string, element: HTMLElement): Promise<Player> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return AsciinemaPlayer.create({ data }, element, {
    preload: true,
    fit: "width",
    controls: true,
    terminalLineHeight: 1.2,
  });
}
