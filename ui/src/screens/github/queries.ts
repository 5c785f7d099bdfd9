import { useMutation, useQuery } from "@tanstack/react-query";
import { queryClient } from "../../lib/queries";
import { call, type Input } from "../../platform";

const KEY = ["github"];

export function useGithub() {
  return useQuery({ queryKey: KEY, queryFn: () => call("listGithub", {}), staleTime: 0 });
}

export function useGithubChange<Name extends "connectGithub" | "disconnectGithub">(name: Name) {
  return useMutation({
    mutationFn: (input: Input<Name>) => call(name, input),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: KEY }),
    // Its input may hold a secret.
    gcTime: 0,
  });
}

export const withoutScheme = (url: string) => url.replace(/^https?:\/\//, "");
