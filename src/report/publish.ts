export async function publishRun(_: string) {}
