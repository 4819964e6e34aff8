declare module 'saxen' {
  type Decode = (text: string) => string;

  interface Events {
    openTag(name: string, attributes: () => Record<string, string> | false, decode: Decode, closed: boolean): void;
    closeTag(name: string): void;
    text(text: string, decode: Decode): void;
    cdata(text: string): void;
    comment(text: string): void;
    attention(text: string): void;
    question(text: string): void;
    warn(error: Error): void;
    error(error: Error): void;
  }

  export class Parser {
    on<Name extends keyof Events>(name: Name, listener: Events[Name]): this;
    parse(xml: string): Error | null;
    write(xml: string): this;
    end(): Error | null;
    stop(): void;
  }
}
