"use client";
import type { RemoteOptions } from "askback";
import { useGrants } from "askback/react";

export function AlwaysAllowed({ server = { api: "/api/agent" } }: { server?: RemoteOptions }) {
  const { grants, loading, error, revoke } = useGrants(server);
  if (loading) return <p>Loading…</p>;
  return (
    <div>
      {error && <p role="alert">{error.message}</p>}
      {grants.length === 0 && !error && <p>Nothing is always allowed.</p>}
      {grants.map((grant) => (
        <p key={grant.id}>
          <code>{grant.tool}</code> {grant.scope} <button onClick={() => revoke(grant.id)}>Revoke</button>
        </p>
      ))}
    </div>
  );
}
