//! From each audit's flags to its order.

use localdost_domain::{
    AuditOrder, DeepDiveOptions, ProjectOptions, Protocol, ReviewOptions, TestOptions,
    TribunalOptions,
};

use crate::args::{AuditArgs, BoardArgs, DeepDiveArgs, FixArgs, Format, ProjectArgs, TribunalArgs};

pub fn project(args: &ProjectArgs) -> AuditOrder {
    let (recent, max_iterations) = (args.recent, args.max_iterations);
    AuditOrder {
        project: ProjectOptions { recent, domain: args.domain.clone(), max_iterations },
        concurrency: args.concurrency.concurrency,
        ..with_fixes(common(Protocol::Project, &args.common), &args.fixes)
    }
}

pub fn tribunal(args: &TribunalArgs) -> AuditOrder {
    let (skip_lenses, lighter_model) = (args.skip_lenses.clone(), args.lighter_model.clone());
    AuditOrder {
        tribunal: TribunalOptions { skip_lenses, lighter_model },
        concurrency: args.concurrency.concurrency,
        ..common(Protocol::Tribunal, &args.common)
    }
}

pub fn deep_dive(args: &DeepDiveArgs) -> AuditOrder {
    let deep_dive = DeepDiveOptions {
        profile: args.profile.unwrap_or_default(),
        max_explorers: args.max_explorers,
        json_block: matches!(args.common.format, Format::Json),
        update_main: args.update_main,
        allow_dirty: args.allow_dirty,
    };
    AuditOrder { deep_dive, ..common(Protocol::DeepDive, &args.common) }
}

pub fn board(args: &BoardArgs) -> AuditOrder {
    AuditOrder {
        base: args.base.clone(),
        production: args.production,
        concurrency: args.concurrency.concurrency,
        ..with_fixes(common(Protocol::Board, &args.common), &args.fixes)
    }
}

fn common(protocol: Protocol, args: &AuditArgs) -> AuditOrder {
    let defaults = ReviewOptions::default();
    AuditOrder {
        protocol,
        repo: args.repo.clone(),
        scope: args.scope.clone(),
        head: args.head.clone(),
        out: args.out.as_ref().map(|it| it.to_string_lossy().into_owned()),
        yes: args.yes,
        review: ReviewOptions {
            model: args.model.model.clone(),
            model_url: args.model.model_url.clone(),
            context_tokens: args.model.context_tokens,
            max_tokens: args.max_tokens,
            max_prompt_kb: args.max_prompt_kb.unwrap_or(defaults.max_prompt_kb),
            ..defaults
        },
        ..AuditOrder::default()
    }
}

fn with_fixes(order: AuditOrder, fixes: &FixArgs) -> AuditOrder {
    let tests = TestOptions {
        allow_network: fixes.allow_network,
        allow_unsandboxed: fixes.allow_unsandboxed,
        timeout_seconds: fixes.test_timeout,
        ..TestOptions::default()
    };
    AuditOrder { no_fix: fixes.no_fix, tests, ..order }
}
