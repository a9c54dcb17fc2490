import { Component, type ReactNode } from "react";

interface Props {
  args: object;
  children: ReactNode;
}

/** A JSON control lets people write what the types forbid. This says so, and recovers with the next edit. */
export class BadValueNotice extends Component<Props, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override componentDidUpdate(before: Props, stateBefore: { error?: Error }) {
    if (stateBefore.error && before.args !== this.props.args) this.setState({ error: undefined });
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <p role="alert" data-bad-value="">
        These props cannot be drawn. Correct the value, or reset the controls. {this.state.error.message}
      </p>
    );
  }
}
