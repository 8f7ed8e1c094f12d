// The addon's clusters, with the widths of today's Unicode. Its own tables end at Unicode 13.
// The library of widths is pinned at Unicode 17, as the driver is.
import { UnicodeGraphemesAddon } from "@xterm/addon-unicode-graphemes";
import type { IUnicodeVersionProvider, Terminal } from "@xterm/headless";
import { eastAsianWidth } from "get-east-asian-width";

/** xterm packs a character's properties as: its kind, two bits of width, and whether it joins the one before. */
const JOINS = 1;
const WIDTH_BITS = 0b110;
const widthOf = (properties: number) => (properties & WIDTH_BITS) >> 1;
const withWidth = (properties: number, width: number) => (properties & ~WIDTH_BITS) | (width << 1);
const PICTOGRAPH = 11;
const isPictograph = (properties: number) => ((properties >> 3) & 0xf) === PICTOGRAPH;

/** The soft hyphen is shown, and the emoji selector widens what it follows. */
const TAKES_NO_CELL = /(?!\u00ad|\ufe0f)[\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}]/u;
const SKIN_TONE = /\p{Emoji_Modifier}/u;
const FLAG_LETTER = /\p{Regional_Indicator}/u;

function clusterProvider(): IUnicodeVersionProvider {
  const providers: IUnicodeVersionProvider[] = [];
  const collector = { unicode: { register: (provider: IUnicodeVersionProvider) => providers.push(provider) } };
  new UnicodeGraphemesAddon().activate(collector as never);
  return providers.find(({ version }) => version.endsWith("graphemes")) as IUnicodeVersionProvider;
}

export function useCurrentWidths({ unicode }: Terminal): void {
  const clusters = clusterProvider();
  unicode.register({
    version: "current",
    wcwidth: (codePoint) => clusters.wcwidth(codePoint),
    charProperties(codePoint, before) {
      const properties = clusters.charProperties(codePoint, before);
      if (codePoint < 0x300) return properties;
      const character = String.fromCodePoint(codePoint);
      if (before && TAKES_NO_CELL.test(character)) return withWidth(properties, widthOf(before)) | JOINS;
      if (SKIN_TONE.test(character) && !isPictograph(before)) return withWidth(properties, 2) & ~JOINS;
      const isWide = eastAsianWidth(codePoint) === 2 || FLAG_LETTER.test(character);
      return isWide ? withWidth(properties, 2) : properties;
    },
  });
  unicode.activeVersion = "current";
}
