import type { EntityRow } from 'qiping/plugin';

export const SEND_FEEDBACK = '/api/samr/App/AddFeedBack';
export const OWN_FEEDBACK = '/api/samr/App/MyFeedBack';

export type OwnFeedback = Pick<EntityRow<'feedback'>, 'id' | 'content' | 'time' | 'answer' | 'answerTime'>;
