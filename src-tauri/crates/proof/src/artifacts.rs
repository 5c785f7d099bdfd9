//! Keeps screenshots, traces and videos before their scratch folder goes.

use std::fs;

use localdost_domain::{Artifact, ArtifactKind, Side};
use localdost_runner::Case;

use crate::{Evidence, bench::Bench, naming, observed::Key, select::Plan};

const MOST_ARTIFACTS: usize = 300;
const MOST_BYTES: u64 = 300 << 20;
/// So that passed tests leave room for the base's side of the failed ones.
const MOST_OF_PASSED_TESTS: usize = 100;

pub(crate) fn keep(
    bench: &Bench<'_>,
    plan: &Plan,
    side: Side,
    key: &Key,
    case: &Case,
    evidence: &mut Evidence,
) {
    let (request, Some(workspace)) = (bench.request, bench.workspace(side, plan)) else { return };
    let kept = &mut evidence.artifacts;
    let is_extra = side == Side::New && case.failure.is_none();
    for path in &case.attachments {
        if kept.len() >= if is_extra { MOST_OF_PASSED_TESTS } else { MOST_ARTIFACTS } {
            return;
        }
        let Some(bytes) = workspace.read(path) else { continue };
        let used: u64 = kept.iter().map(|it| u64::from(it.bytes)).sum();
        let fits = used + bytes.len() as u64 <= MOST_BYTES;
        let Some((kind, extension)) = kind_of(&bytes).filter(|_| fits) else { continue };
        let (id, folder) =
            (format!("artifact-{}.{extension}", kept.len() + 1), request.testing.artifacts_dir);
        match fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(&id), &bytes)) {
            Err(error) => workspace.log(&format!("{} could not be kept: {error}.", path.display())),
            Ok(()) => kept.push(Artifact {
                id,
                kind,
                test_id: naming::test_id(key, plan.source()),
                title: naming::label(&key.id),
                file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                side,
                bytes: bytes.len() as u32,
            }),
        }
    }
}

/// By content: a test chooses the name, and the window shows a screenshot as a picture.
fn kind_of(bytes: &[u8]) -> Option<(ArtifactKind, &'static str)> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some((ArtifactKind::Screenshot, "png")),
        [0xff, 0xd8, 0xff, ..] => Some((ArtifactKind::Screenshot, "jpg")),
        [b'P', b'K', 3, 4, ..] => Some((ArtifactKind::Trace, "zip")),
        [0x1a, 0x45, 0xdf, 0xa3, ..] => Some((ArtifactKind::Video, "webm")),
        _ => None,
    }
}
