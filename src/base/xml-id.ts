/** An id as the BPMN copy of a model has it. Modellers drop an element whose id is no plain XML name, and EPML's ids are numbers. */
export function idInCopy(id: string): string {
  return id.replace(/[^\w.-]/gu, (letter) => `_x${letter.codePointAt(0)!.toString(16)}_`).replace(/^(?=[\d.-])/, '_');
}
