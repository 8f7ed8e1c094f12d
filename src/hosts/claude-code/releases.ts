import type { Source } from "../../provision/store.ts";

export const PIN = "2.1.358";

const INTEGRITY: Record<string, string> = {
  "2.1.358 linux-x64":
    "sha512-hJzq7K+oWwLZAe6VlpCAvk2WE3ZQKybzSveBE3a+9VD5ICQHkoc+J5wu1aiabJuTafMImHES9i9CQYI6LfF1KA==",
  "2.1.358 linux-arm64":
    "sha512-Ygp6cwBQruDgABJMGuNqU9vzBke06TY2XnS6TWr+7LgQfiKSBwqrrTFmKCICdVQRZIw1+Z8OToxAMqvUq+caEg==",
  "2.1.358 darwin-x64":
    "sha512-4+KFh39Rxp5rUTftGUZS4abMb0rtfyhvRVd/6NWoktIBsE+lmfMMVMmGipq1NKS+oUIRRyvpqfkBM54PYA9quw==",
  "2.1.358 darwin-arm64":
    "sha512-ygAGn2BPSlrr3kACiuPG5P3keIb4MEJaUFVWIdquH2Y+3cTrIwWKCowp1HqBfQi3UUS+q0YCMK0v3LqucM0Q2A==",
};

export const packages = (platform: string) => [`@anthropic-ai/claude-code-${platform}`];

export const sources = (version: string, platform: string): Source[] =>
  packages(platform).map((name) => ({ package: name, integrity: INTEGRITY[`${version} ${platform}`] }));
