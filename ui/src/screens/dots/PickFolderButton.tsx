import { useMutation } from "@tanstack/react-query";
import { Icon } from "../../components/Icon";
import { ErrorNotice } from "../../components/States";
import { isDesktop, pickFolder } from "../../platform";

export function useFolderPicker(onPicked: (path: string) => void) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: pickFolder,
    onSuccess: (path) => {
      if (path !== null) onPicked(path);
    },
  });
  // A button that is disabled meanwhile would lose the focus.
  const open = () => {
    if (!isPending) mutate();
  };
  return { open, error };
}

/** Nothing in a browser, where a path is typed. */
export function PickFolderButton({ onPicked }: { onPicked: (path: string) => void }) {
  const picker = useFolderPicker(onPicked);
  if (!isDesktop) return null;
  return (
    <>
      <button type="button" className="button large" onClick={picker.open}>
        <Icon name="folder" />
        Choose folder…
      </button>
      {picker.error && <ErrorNotice error={picker.error} />}
    </>
  );
}
