/** For a function that releases something: calling it again does nothing. */
export function callOnce(release: () => void): () => void {
  let wasCalled = false;
  return () => {
    if (wasCalled) return;
    wasCalled = true;
    release();
  };
}
