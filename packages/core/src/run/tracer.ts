// As much of OpenTelemetry's `Tracer` as askback uses, so that nobody has to install that package.

export type Attributes = Record<string, string | number | undefined>;

export interface Span {
  setAttributes(attributes: Attributes): unknown;
  setStatus(status: { code: number }): unknown;
  end(): void;
}

export interface Tracer {
  startActiveSpan<T>(
    name: string,
    options: { kind?: number; attributes?: Attributes },
    task: (span: Span) => T,
  ): T;
}
