//! Each query that localdost sends to Linear.

pub const TEAMS: &str = "query($after: String, $filter: TeamFilter) {
  teams(first: 100, after: $after, filter: $filter) {
    nodes { id key name } pageInfo { hasNextPage endCursor } } }";

pub const PROJECTS: &str = "query($after: String, $team: String!, $filter: ProjectFilter) {
  team(id: $team) { projects(first: 100, after: $after, filter: $filter) {
    nodes { id name } pageInfo { hasNextPage endCursor } } } }";

pub const LABELS: &str = "query($filter: IssueLabelFilter) {
  issueLabels(first: 250, filter: $filter) { nodes { id name isGroup team { id } } } }";

pub const ISSUES: &str = "query($after: String, $filter: IssueFilter) {
  issues(first: 100, after: $after, filter: $filter) {
    nodes { identifier title description url } pageInfo { hasNextPage endCursor } } }";

pub const ISSUE: &str = "query($id: String!) {
  issue(id: $id) { identifier title description url state { type } } }";

pub const ATTACHMENTS: &str = "query($id: String!) {
  issue(id: $id) { attachments(first: 100) { nodes { title } } } }";

pub const COMMENT: &str = "query($id: String) { comment(id: $id) { url } }";

pub const CREATE_LABEL: &str = "mutation($input: IssueLabelCreateInput!) {
  issueLabelCreate(input: $input) { issueLabel { id } } }";

pub const CREATE_ISSUE: &str = "mutation($input: IssueCreateInput!) {
  issueCreate(input: $input) { success issue { identifier url } } }";

pub const CREATE_COMMENT: &str = "mutation($input: CommentCreateInput!) {
  commentCreate(input: $input) { success comment { url } } }";

pub const START_UPLOAD: &str = "mutation($type: String!, $name: String!, $size: Int!) {
  fileUpload(contentType: $type, filename: $name, size: $size) {
    uploadFile { uploadUrl assetUrl headers { key value } } } }";

pub const CREATE_ATTACHMENT: &str = "mutation($input: AttachmentCreateInput!) {
  attachmentCreate(input: $input) { success } }";
